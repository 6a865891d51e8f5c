// Words and numbers on the page. Whatever comes from a file goes in as text, never as markup.

/** @template {HTMLElement} Kind @param {string} id @param {new () => Kind} Kind */
export function byId(id, Kind = /** @type {new () => Kind} */ (HTMLElement)) {
  const found = document.getElementById(id);
  if (!(found instanceof Kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} tag @param {string} textContent */
export const element = (tag, textContent, className = '') =>
  Object.assign(document.createElement(tag), { textContent, className });

export const withCommas = (/** @type {number} */ number) => number.toLocaleString('en');

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;

export const threeDigits = (/** @type {number} */ number) =>
  number.toLocaleString('en', { maximumSignificantDigits: 3 });

/** @param {number} length @param {number | null} unit in metres, if it is known */
export function formatLength(length, unit) {
  if (!unit) return `${threeDigits(length)} units`;
  const metres = length * unit;
  if (metres >= 1) return `${threeDigits(metres)} m`;
  return metres >= 1e-5 || metres === 0 ? `${threeDigits(metres * 1e3)} mm` : `${threeDigits(metres * 1e6)} µm`;
}

export const messageOf = (/** @type {unknown} */ error) => (error instanceof Error ? error.message : String(error));

/** @type {Map<string, {text: string, plate: HTMLElement}>} */
const notices = new Map();

/**
 * Replaces the notice on a subject; an empty text takes it away. What is between backticks is a command.
 * @param {string} subject @param {string} text @param {'problem' | 'warning' | 'hint'} kind
 */
export function notify(subject, text, kind = 'problem') {
  if ((notices.get(subject)?.text ?? '') === text) return;
  notices.get(subject)?.plate.remove();
  const plate = Object.assign(element('p', '', `plate ${kind}`), { role: kind === 'hint' ? 'note' : 'alert' });
  plate.append(...text.split('`').map((piece, index) => (index % 2 ? element('code', piece) : piece)));
  notices.set(subject, { text, plate });
  if (!text) return;
  if (kind === 'warning') plate.append(' ', Object.assign(element('button', 'OK'), { onclick: () => plate.remove() }));
  byId('notices').append(plate);
}

/** @type {Map<string, string>} */
const waits = new Map();

/** The sign shows while any subject has a text. @param {string} subject @param {string} text */
export function showWait(subject, text) {
  waits.set(subject, text);
  const first = [...waits.values()].find(Boolean) ?? '';
  const sign = byId('loading');
  if (sign.textContent !== first) Object.assign(sign, { hidden: !first, textContent: first });
}
