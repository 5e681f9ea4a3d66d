import { registrySetting } from '../../protocol/packages'
import { Stack } from '../kit/Field'
import { AddressSetting } from '../settings/AddressSetting'

export default function PackageSettings(props: { usual: string }) {
  return (
    <Stack>
      <AddressSetting
        setting={registrySetting}
        usual={props.usual}
        label="Package registry"
        hint="The only host that npm install contacts in the embedded engine. It must allow cross-origin reads."
      />
      <p>
        Downloads are kept on this device, so that any project can install them again offline. The Storage
        section clears them.
      </p>
    </Stack>
  )
}
