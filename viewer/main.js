// Gets files to the viewer: those that the tool serves, whenever they change, and those that the user opens.
// A file that cannot be shown leaves the last one on show.
import { loadResult, loadSource } from './load.js';
import { byId, messageOf, notify, showWait } from './text.js';
import { ask, fetchState, inspect, ToolStopped } from './tool.js';
import { Viewer } from './viewer.js';

/** @import { Result } from './load.js' */
/** @import { PackedFile, SourceFile, State } from './tool.js' */
/** @import { Source } from './viewer.js' */

const pollMilliseconds = 300;

const viewer = new Viewer();
const chooser = byId('file', HTMLInputElement);

/** @type {Result | undefined} */
let result;
/** @type {Source | undefined} */
let source;
/** Whether the result is one that the user opened. */
let isOwn = false;
let servedName = '';
/** The descriptions that were last loaded, or tried. */
const tried = { packed: '', source: '' };
let queue = Promise.resolve();

/** Loads take turns, so the last that was asked for stays. @param {() => Promise<void>} load */
const inTurn = (load) => (queue = queue.then(load, load));

/** @param {(string | undefined)[]} paths */
function someOf(paths) {
  const distinct = [...new Set(paths)];
  return distinct.slice(0, 3).join(', ') + (distinct.length > 3 ? ` and ${distinct.length - 3} more` : '');
}

/** @param {PackedFile} file @param {SourceFile} [sourceFile] */
function warnOfImages({ name, url, images }, sourceFile) {
  const lost = someOf(images.filter(({ uri, format }) => uri && format === 'none').map(({ uri }) => uri));
  const away = someOf(
    images.filter((each) => each.uri && each.format !== 'none' && !each.bytes_apart).map(({ uri }) => uri),
  );
  const unfound = lost ? '' : someOf(sourceFile?.missing_images ?? []);
  const cure = url
    ? 'Put its image folder back beside it, or pack it again.'
    : `Run \`packer view ${name}\` to see them.`;
  const warnings = [
    lost && `Textures were missing when ${name} was packed: ${lost}. Put them beside the model, and pack it again.`,
    away && `Textures that ${name} stores apart are missing: ${away}. ${cure}`,
    unfound &&
      `Textures of ${sourceFile?.name} are missing: ${unfound}. Put them beside it, or give \`--allow-outside\`.`,
  ];
  warnings.forEach((text, index) => notify(`images ${index}`, text, 'warning'));
}

function present() {
  if (!result) return;
  viewer.show(result, source, !isOwn);
  warnOfImages(result.file, isOwn ? undefined : source?.file);
}

/**
 * Loads a served file if it has changed. One that the tool could not hand over is tried again.
 * @template {PackedFile | SourceFile} File, Loaded
 * @param {'packed' | 'source'} role @param {File} file @param {(bytes: ArrayBuffer) => Promise<Loaded>} load
 */
async function loadChanged(role, file, load) {
  const description = JSON.stringify(file);
  if (description === tried[role]) return undefined;
  showWait('served', `Loading ${file.name}…`);
  const bytes = await ask(file.url ?? '').catch(() => undefined);
  if (!bytes) return undefined;
  tried[role] = description;
  notify(`loading ${role}`, '');
  return load(bytes).catch((error) => {
    notify(`loading ${role}`, `${file.name} cannot be shown here: ${messageOf(error)}`);
    return undefined;
  });
}

/** @param {State} state */
async function takeState({ packed, source: served }) {
  if (packed && packed.file.name !== servedName) {
    [servedName, isOwn] = [packed.file.name, false]; // the tool was started on another file
    byId('back').textContent = `Back to ${servedName}`;
    notify('own', '');
  }
  const stays = (problem = '') => problem && `${problem.replace(/\.?$/, '.')} The last good version stays on show.`;
  notify('packed', isOwn ? '' : stays(packed?.problem));
  notify('source', stays(served?.problem));
  const busy = [packed, served].find((each) => each?.is_being_read);
  showWait('tool', busy ? `Reading ${busy.file.name}…` : '');
  byId('back').hidden = !isOwn || !packed;

  const before = [result, source];
  if (packed && !isOwn)
    result = (await loadChanged('packed', packed.file, (bytes) => loadResult(packed.file, bytes))) ?? result;
  if (served) {
    const exhibit = await loadChanged('source', served.file, loadSource);
    if (exhibit) source = { file: served.file, exhibit };
  } else {
    [source, tried.source] = [undefined, ''];
  }
  if (result !== before[0] || source !== before[1]) present();
  notify('welcome', result || packed ? '' : 'Drop a .pk file here, or choose Open.', 'hint');
}

async function followTool() {
  for (let wasAway = false; ; await new Promise((resolve) => setTimeout(resolve, pollMilliseconds))) {
    try {
      await inTurn(async () => takeState(await fetchState()));
      notify('tool', '');
      if (wasAway) viewer.measureAgain();
      wasAway = false;
    } catch (error) {
      notify('tool', messageOf(error));
      showWait('tool', '');
      wasAway = true;
    }
    showWait('served', '');
  }
}

/** @param {File} file */
async function openOwn(file) {
  showWait('own', `Loading ${file.name}…`);
  try {
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. Choose a .pk file, not a folder`);
    });
    result = await loadResult(await inspect(file.name, bytes), bytes);
    [isOwn, tried.packed] = [true, ''];
    present();
    notify('own', '');
    notify('welcome', '');
  } catch (error) {
    if (!(error instanceof ToolStopped)) notify('own', messageOf(error).replace(/\.?$/, '.'), 'warning');
  }
  showWait('own', '');
}

/** @param {File | undefined} file */
function open(file) {
  notify('own', '');
  if (file) inTurn(() => openOwn(file));
}

byId('open').addEventListener('click', () => chooser.click());
byId('back').addEventListener('click', () => {
  isOwn = false;
  notify('own', '');
});
chooser.addEventListener('change', () => {
  open(chooser.files?.[0]);
  chooser.value = ''; // or choosing the same file again would be no change
});
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  open(event.dataTransfer?.files[0]);
});
followTool();
