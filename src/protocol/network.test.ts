import { expect, test } from 'vitest'
import { networkOf } from './network'

// Nothing here makes a request.
test.each([
  ['loopback', 'localhost LOCALHOST. app.localhost 127.1 0.0.0.0 [::1]'],
  ['local', 'nas gpu.lan 192.168.1.9 100.64.0.1 [fd00::1]'],
  ['public', 'example.com localhost.example.com 172.32.0.1 [2600::1]'],
])('the %s network has %s', (network, hosts) => {
  for (const host of hosts.split(' ')) expect(networkOf(`http://${host}:11434/v1`), host).toBe(network)
})
