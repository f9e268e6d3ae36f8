import { expect, test } from "vitest";
import { addressRefusal } from "./address-rule";

test.each([
  "169.254.169.254",
  "169.254.0.1",
  "fe80::1",
  "fe80::1%eth0",
  "::ffff:169.254.169.254",
  "::ffff:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "2002:a9fe:a9fe::",
  "fd00:ec2::254",
  "FD00:0EC2:0::254",
  "100.100.100.200",
  "0.0.0.0",
  "::",
  "224.0.0.1",
  "255.255.255.255",
])("%s is refused whatever the setting", (address) => {
  expect(addressRefusal(address, true)).toMatch(/no channel may reach/);
  expect(addressRefusal(address, false)).toMatch(/no channel may reach/);
});

test.each([
  "127.0.0.1",
  "127.9.9.9",
  "::1",
  "::ffff:127.0.0.1",
  "10.0.0.1",
  "172.16.0.1",
  "172.31.255.255",
  "192.168.1.1",
  "100.64.0.1",
  "fc00::1",
  "64:ff9b::a00:1",
])("%s needs private addresses to be allowed", (address) => {
  expect(addressRefusal(address, true)).toBeNull();
  expect(addressRefusal(address, false)).toMatch(/ALLOW_PRIVATE_CHANNELS/);
});

test.each(["8.8.8.8", "172.32.0.1", "169.255.0.1", "2606:4700::1111", "64:ff9b::808:808"])(
  "%s is public",
  (address) => {
    expect(addressRefusal(address, false)).toBeNull();
  },
);
