import { checkAdvisories } from './check-advisories'
import { makeSbom } from './make-sbom'
import { scanCode } from './scan-code'

// Each of these needs `report`, which only Assess allows, so that no other mode's requests carry them.
export const tools = [scanCode, checkAdvisories, makeSbom]
