// The figures around the picture: sizes, where the bytes went, and the lists of items and levels.
import { byId, counted, element, formatLength, threeDigits, withCommas } from './text.js';

/** @import { Result } from './load.js' */
/** @import { PackedFile, SourceFile } from './tool.js' */

/** @typedef {{name: string, figure?: string, detail?: string, share?: number, chosen?: boolean, choose?: () => void}} Row */

/** @type {Record<string, string>} */
const topicNames = {
  uvs: 'UVs',
  image: 'images',
  morphs: 'morph targets',
  container: 'file header',
  header: 'item headers',
};

/** A row that can be chosen is a button. @param {string} id of the list @param {Row[]} rows */
function showRows(id, rows) {
  const list = byId(id);
  const focused = [...list.children].findIndex((row) => row === document.activeElement);
  const lines = rows.map(({ name, figure = '', detail, share = 0, chosen, choose }) => {
    const row = Object.assign(element(choose ? 'button' : 'div', '', 'row'), { title: name });
    row.append(element('span', name), element('span', figure), ...(detail ? [element('span', detail, 'faint')] : []));
    row.style.setProperty('--share', `${100 * share}%`);
    return choose ? Object.assign(row, { onclick: choose, ariaPressed: String(Boolean(chosen)) }) : row;
  });
  list.replaceChildren();
  for (const line of lines) list.append(line);
  lines[focused]?.focus({ preventScroll: true });
}

/** Two images may be one file. @param {PackedFile} file */
const bytesApart = ({ images }) =>
  [...new Map(images.map((image) => [image.uri, image.bytes_apart ?? 0])).values()].reduce(
    (sum, each) => sum + each,
    0,
  );

/** @param {PackedFile} file @param {SourceFile | undefined} source */
export function showSizes(file, source) {
  const apart = bytesApart(file);
  let text = counted(file.bytes, 'byte') + (apart ? ` and ${withCommas(apart)} in its image folder` : '');
  if (source) {
    const ratio = source.bytes / (file.bytes + apart);
    const change = ratio >= 1 ? `${threeDigits(ratio)}× smaller` : `${threeDigits(1 / ratio)}× larger`;
    text += `, from ${withCommas(source.bytes)}` + (file.inputs.length > 1 ? ' for one of its inputs' : `: ${change}`);
  }
  document.title = `${file.name} · packer view`;
  byId('name').textContent = file.name;
  byId('sizes').textContent = text;
  byId('source-label').textContent = source ? `Source: ${source.name}` : '';
  byId('result-label').textContent = `Result: ${file.name}`;
}

/** The small ones share a row. @param {PackedFile} file */
export function showTopics(file) {
  const mostRows = 7;
  const topics = Object.entries(file.topics).filter(([, bytes]) => bytes > 0);
  const rest = topics.length > mostRows ? topics.splice(mostRows - 1) : [];
  if (rest.length) topics.push(['all else', rest.reduce((sum, [, bytes]) => sum + bytes, 0)]);
  showRows(
    'topics',
    topics.map(([topic, bytes]) => ({
      name: topicNames[topic] ?? topic.replaceAll('_', ' '),
      figure: `${withCommas(bytes)} · ${((100 * bytes) / file.bytes).toFixed(1)}%`,
      share: bytes / file.bytes,
    })),
  );
}

/**
 * @param {Result} result
 * @param {{only: string, clip: number}} chosen
 * @param {{showOnly: (group: string) => void, play: (clip: number) => void}} actions
 */
export function showItems({ file, groups }, chosen, actions) {
  /** Choosing it again shows all. @param {string} key @returns {Partial<Row>} */
  const isolating = (key) =>
    groups.has(key)
      ? { chosen: key === chosen.only, choose: () => actions.showOnly(key === chosen.only ? '' : key) }
      : {};
  /** @type {Row[]} */
  const rows = file.inputs.map(({ name }) => ({ name, figure: 'input', ...isolating(`input ${name}`) }));
  const keyOfItem = new Map([...groups].map(([key, { item }]) => [item, key]));
  let clips = 0;
  for (const { kind, index, name, bytes } of file.tree.children) {
    if (index === undefined) continue;
    const row = {
      name: name || `${kind} ${index}`,
      figure: withCommas(bytes),
      share: bytes / file.bytes,
    };
    if (kind === 'clip') {
      const clip = clips++;
      rows.push({ ...row, name: `▸ ${row.name}`, chosen: clip === chosen.clip, choose: () => actions.play(clip) });
    } else if (kind === 'image') {
      const { format, width, height, bytes_apart: apart } = file.images[index];
      const facts = [kind, format !== 'none' && format, width && `${width} × ${height}`, apart && 'stored apart'];
      rows.push({ ...row, detail: facts.filter(Boolean).join(', '), ...(apart && { figure: withCommas(apart) }) });
    } else {
      const key = (kind !== 'cache' && keyOfItem.get(index)) || '';
      const group = groups.get(key);
      rows.push({
        ...row,
        ...isolating(key),
        ...(group?.triangles && { detail: `${kind}, ${counted(group.triangles, 'triangle')}` }),
      });
    }
  }
  showRows('items', rows);
}

/** @param {Result} result @param {number | null} unit @param {number} chosen @param {(level: number) => void} choose */
export function showLevels({ exhibit }, unit, chosen, choose) {
  const levels = exhibit.levels();
  const choice = (/** @type {number} */ level) => ({
    chosen: level === Math.min(chosen, levels.length - 1),
    choose: () => choose(level),
  });
  byId('levels-section').hidden = !levels.length;
  showRows('levels', [
    ...levels.map(({ triangles, error }, level) => ({
      name: level ? `Level ${level}` : 'Full',
      figure: counted(triangles, 'triangle'),
      detail: level ? `within ${formatLength(error, unit)}` : '',
      share: triangles / levels[0].triangles,
      ...choice(level),
    })),
    { name: 'By distance', ...choice(-1) },
  ]);
}
