// What is on show and how. It draws only when something has changed.
import { Group, Vector3 } from 'three';
import { ErrorMap } from './error_map.js';
import { triangleCount } from './exhibit.js';
import { isEmitter } from './instances.js';
import { clipKeys, Playback } from './playback.js';
import { showItems, showLevels, showSizes, showTopics } from './sidebar.js';
import { firstTurns, Stage } from './stage.js';
import { byId, counted, notify, withCommas } from './text.js';

/** @import { Exhibit } from './exhibit.js' */
/** @import { Result } from './load.js' */
/** @import { SourceFile } from './tool.js' */

/** @typedef {{file: SourceFile, exhibit: Exhibit}} Source */

const modes = [...byId('modes').getElementsByTagName('input')];
const [look, backdrop] = ['look', 'backdrop'].map((id) => byId(id, HTMLSelectElement));
const [wireframe, follow] = ['wireframe', 'follow'].map((id) => byId(id, HTMLInputElement));

export class Viewer {
  /** @type {Result | undefined} */
  #result;
  /** @type {Source | undefined} */
  #source;
  /** A key of the result's groups, or empty for all. */
  #only = '';
  /** Whether the source has nothing of the name of what is shown alone. */
  #isUnpaired = false;
  /** The result's input that the source is, if it has several. @type {string | undefined} */
  #input;
  #level = 0;
  /** Where the model was when the camera last followed it. @type {Vector3 | undefined} */
  #followed;
  #isDue = false;
  #redraw = () => {
    if (!this.#isDue) requestAnimationFrame((now) => this.#drawFrame(now));
    this.#isDue = true;
  };
  #stage = new Stage(document.getElementsByTagName('canvas')[0], this.#redraw);
  #map = new ErrorMap(this.#redraw);
  #playback = new Playback(this.#redraw);

  constructor() {
    for (const control of [...modes, look, backdrop, wireframe, byId('clip')])
      control.addEventListener('change', () => this.#refresh());
    follow.addEventListener('change', () => {
      this.#followed = undefined;
      this.#redraw();
    });
    byId('fit').addEventListener('click', () => this.#fit(false));
    addEventListener('keydown', ({ key, ctrlKey, metaKey, target }) => {
      if (key === 'f' && !ctrlKey && !metaKey && !(target instanceof HTMLSelectElement)) this.#fit(false);
    });
  }

  /**
   * A file of the same name as the last is a reload, which keeps the camera, the clip and all else.
   * @param {Result} result @param {Source | undefined} source
   * @param {boolean} belongTogether whether the result is known to be of that source
   */
  show(result, source, belongTogether) {
    const isReload = result.file.name === this.#result?.file.name;
    if (result !== this.#result) this.#result?.exhibit.dispose();
    if (source !== this.#source) this.#source?.exhibit.dispose();
    [this.#result, this.#source] = [result, source];
    const stem = source?.file.name.replace(/\.[^.]*$/, '');
    this.#input = result.file.inputs.find(({ name }) => belongTogether && name.split('/').pop() === stem)?.name;
    if (!isReload) {
      [this.#only, this.#level, this.#followed] = [this.#input ? `input ${this.#input}` : '', 0, undefined];
      if (!belongTogether || this.#mode === 'result') modes[Number(belongTogether)].checked = true;
    }
    this.#playback.setClips(result.exhibit.clips, result.inputsOfClips, isReload);
    const firstOwn = result.inputsOfClips.findIndex((inputs) => inputs.includes(this.#input ?? ''));
    if (!isReload && firstOwn > 0) this.#playback.choose(firstOwn);
    showTopics(result.file);
    this.#refresh();
    if (!isReload) this.#fit(true);
  }

  /** After the tool has been away. */
  measureAgain() {
    this.#map.forget();
    this.#redraw();
  }

  get #mode() {
    return (this.#source && modes.find(({ checked }) => checked)?.value) ?? 'result';
  }

  /** The source, if it is shown, and the result. */
  get #exhibits() {
    return [this.#mode === 'result' ? undefined : this.#source, this.#result].flatMap((side) => side?.exhibit ?? []);
  }

  /** The source's clip of the same name; or in the same place, if the names were dropped. */
  #sourceClip() {
    if (!this.#result || !this.#source) return undefined;
    const { exhibit, inputsOfClips, clipsAreNamed } = this.#result;
    const ours = exhibit.clips.filter((_, clip) => !this.#input || inputsOfClips[clip]?.includes(this.#input));
    const theirs = this.#source.exhibit.clips;
    const index = ours.findIndex((clip) => clip === this.#playback.clip);
    if (!clipsAreNamed && ours.length === theirs.length) return theirs[index];
    return theirs[clipKeys(theirs).indexOf(clipKeys(ours)[index])];
  }

  /** Why the two sides are not in one pose, if so. */
  #mismatch() {
    const { clip } = this.#playback;
    if (this.#mode === 'result' || !clip || this.#sourceClip()) return '';
    const lacksCache = this.#result?.hasCaches && !this.#source?.exhibit.clips.length;
    return `the source has no clip "${clip.name}"${lacksCache ? '. Give `packer view` its --cache too' : ''}`;
  }

  /** Inputs may share a mesh, so of the source's own input it is the nodes that the source has too. @param {Result} result */
  #chosenDrawables({ groups, exhibit }) {
    const all = groups.get(this.#only)?.drawables ?? [];
    if (this.#only !== `input ${this.#input}`) return all;
    const own = all.filter((each) => this.#source?.exhibit.hasNodeNamed(exhibit.nameOf(each)));
    const itemsOf = (/** @type {typeof all} */ drawables) => new Set(drawables.map(({ geometry }) => geometry)).size;
    return itemsOf(own) === itemsOf(all) ? own : all;
  }

  /** Brings the models and the panels in line with what is chosen. */
  #refresh() {
    const [result, source, mode] = [this.#result, this.#source, this.#mode];
    if (!result) return;
    const only = this.#chosenDrawables(result);
    const names = new Set(this.#only.startsWith('input') ? [] : only.map((each) => result.exhibit.nameOf(each)));
    result.exhibit.showOnly(only);
    const twins = source?.exhibit.drawablesNamed(names) ?? [];
    source?.exhibit.showOnly(twins);
    this.#isUnpaired = names.size > 0 && !twins.length && result.groups.size > 1;
    for (const exhibit of this.#exhibits) exhibit.looks.apply(look.value, wireframe.checked);

    byId('sidebar').hidden = false;
    byId('modes').hidden = !source;
    byId('panes').hidden = mode === 'result';
    byId('legend').hidden = mode !== 'error';
    look.disabled = wireframe.disabled = mode === 'error';
    const mismatch = mode === 'both' && this.#mismatch();
    notify('clip', mismatch ? `The source stands at rest: ${mismatch}.` : '', 'hint');
    showSizes(result.file, mode === 'result' && !result.file.url ? undefined : source?.file);
    showLevels(result, source?.file.unit ?? null, this.#level, (level) => {
      this.#level = level;
      this.#refresh();
    });
    showItems(
      result,
      { only: this.#only, clip: this.#playback.index },
      {
        showOnly: (group) => {
          this.#only = group;
          this.#refresh();
          this.#fit(false);
        },
        play: (clip) => {
          this.#playback.choose(clip);
          this.#refresh();
        },
      },
    );
    this.#redraw();
  }

  #pose() {
    const { clip, time } = this.#playback;
    this.#result?.exhibit.pose(clip, time);
    this.#result?.exhibit.showLevel(this.#level, this.#stage.camera);
    if (this.#mode !== 'result') this.#source?.exhibit.pose(this.#sourceClip(), time);
  }

  /** @param {boolean} turn */
  #fit(turn) {
    if (!this.#result) return;
    this.#pose();
    this.#followed = undefined;
    const firstTurn = this.#result.hasTerrain ? firstTurns.terrain : firstTurns.model;
    this.#stage.fit(this.#result.exhibit.bounds(), this.#exhibits.length, turn ? firstTurn : undefined);
    this.#redraw();
  }

  /** @param {number} now */
  #drawFrame(now) {
    this.#isDue = false;
    this.#playback.tick(now);
    this.#pose();
    const box = follow.checked ? this.#result?.exhibit.bounds(100) : undefined;
    if (box && !box.isEmpty()) {
      const centre = box.getCenter(new Vector3());
      this.#stage.follow(this.#followed, centre);
      this.#followed = centre;
    }
    const roots = this.#mode === 'error' ? this.#updateMap() : this.#exhibits.map(({ root }) => root);
    this.#stage.draw(roots.length ? roots : [new Group()], backdrop.value);
    this.#showCounts();
    if (this.#playback.isPlaying && this.#mode !== 'error') this.#redraw(); // the map asks when it has measured
  }

  #updateMap() {
    const exhibits = this.#exhibits;
    const { clip, index, time, isPlaying } = this.#playback;
    const unlike = exhibits[0].isSkeleton !== exhibits[1].isSkeleton;
    this.#map.update({
      exhibits,
      series: [...exhibits.map(({ root }) => root.id), index, this.#level, this.#only].join(),
      time: clip && time,
      isPlaying,
      unit: this.#source?.file.unit ?? null,
      obstacle:
        this.#mismatch() ||
        (unlike ? 'only one of the two files has meshes' : '') ||
        (this.#isUnpaired ? 'the source has no item of this name. Choose it again to see all' : ''),
    });
    return this.#map.roots;
  }

  #showCounts() {
    const [ours = 0, theirs] = this.#exhibits.map((exhibit) => triangleCount(exhibit.shown())).reverse();
    const parts = look.value === 'parts' && this.#result?.exhibit.looks.parts.count;
    const emitters = this.#result?.exhibit.shown().filter(isEmitter) ?? [];
    const particles = emitters.reduce((sum, { count }) => sum + count, 0);
    const facts = [
      counted(ours, 'triangle') + (theirs === undefined || theirs === ours ? '' : `, from ${withCommas(theirs)}`),
      parts && counted(parts, 'part'),
      emitters.length && counted(particles, 'particle'),
    ];
    const text = this.#result?.exhibit.isSkeleton ? 'No meshes, only nodes' : facts.filter(Boolean).join('; ');
    if (byId('counts').textContent !== text) byId('counts').textContent = text;
  }
}
