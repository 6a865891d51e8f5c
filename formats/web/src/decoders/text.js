// Bytes as printable ASCII that a string literal holds without escapes. Base64 costs a third more after gzip, as it
// hides repeats. This costs next to nothing: a byte always has the same spelling, and common ones take one letter.

const firstLetter = 40;
const backslash = 92;
const letters = 86; // up to '~'
const firstPrefix = 35; // '#' and '$' put a letter in the second and third group of ranks

const letterOf = (/** @type {number} */ digit) => firstLetter + digit + Number(firstLetter + digit >= backslash);
const digitOf = (/** @type {number} */ letter) => letter - firstLetter - Number(letter > backslash);

/** It starts with all 256 bytes in the order of their rank, each spelled by its own value. @param {Uint8Array} bytes */
export function toText(bytes) {
  const counts = Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const ranked = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spell = (/** @type {number} */ value) =>
    (value < letters ? '' : String.fromCharCode(firstPrefix + Math.floor(value / letters) - 1)) +
    String.fromCharCode(letterOf(value % letters));
  const spellings = counts.map((_, byte) => spell(ranked.indexOf(byte)));
  return ranked.map(spell).join('') + Array.from(bytes, (byte) => spellings[byte]).join('');
}

/** @param {string} text */
export function fromText(text) {
  const values = new Uint8Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const value =
      code < firstLetter ? (code - firstPrefix + 1) * letters + digitOf(text.charCodeAt(++at)) : digitOf(code);
    values[count] = count < 256 ? value : values[value];
    count++;
  }
  return values.subarray(256, count);
}
