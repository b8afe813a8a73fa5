const MASKING_KEY = [0x5a, 0xc3, 0x3c, 0xa5];

/** Encodes a masked, binary WebSocket frame. `bytes` must be shorter than 64 KiB. */
export function encodeMaskedFrame(bytes: Uint8Array): Buffer {
  const { length } = bytes;
  const lengthBytes = length < 126 ? [0x80 + length] : [0x80 + 126, length >> 8, length & 0xff];
  const payload = bytes.map((byte, index) => byte ^ (MASKING_KEY[index % 4] as number));
  return Buffer.concat([Buffer.from([0x82, ...lengthBytes, ...MASKING_KEY]), payload]);
}
