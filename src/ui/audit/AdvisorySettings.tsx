import { advisoryServerSetting, OSV_URL } from '../../protocol/audit'
import { AddressSetting } from '../settings/AddressSetting'

export default function AdvisorySettings() {
  return (
    <AddressSetting
      setting={advisoryServerSetting}
      usual={OSV_URL}
      label="Advisory server"
      hint="Assess sends it the names and versions of a project's packages, once you have agreed. Leave it empty for OSV, or name a mirror of its API that allows cross-origin requests."
    />
  )
}
