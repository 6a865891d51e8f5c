// What a clip gets beyond GLTFLoader's tracks: a start at 0, visibility, and the frames of caches that stream.
import { BooleanKeyframeTrack, InterpolateDiscrete, InterpolateLinear, NumberKeyframeTrack } from 'three';

/** @import * as THREE from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Asset, Clip } from '../decode.js' */
/** @import { Stream } from './caches.js' */

/** As GLTFLoader names it. @param {THREE.Object3D} object @param {string} property */
const trackName = (object, property) => `${object.name || object.uuid}.${property}`;

/** @param {Clip} clip @param {THREE.Object3D[]} nodes */
function visibilityTracks({ tracks, start }, nodes) {
  return tracks.flatMap(({ node, property, times, values }) => {
    if (property !== 'visibility') return [];
    const keyTimes = times.map((time) => time - start);
    return new BooleanKeyframeTrack(trackName(nodes[node], 'visible'), keyTimes, Array.from(values, Boolean));
  });
}

/** @param {Stream} stream @param {number} item @param {number} start of that clip */
function frameTracks({ cache, drawables }, item, start) {
  const take = cache.takes.find(({ clip, frameCount }) => clip === item && frameCount > 0);
  if (!take) return [];
  const frames = Array.from({ length: take.frameCount }, (_, key) => take.firstFrame + key);
  const times = frames.map((frame) => cache.times[frame] - start);
  const mode = take.interpolation === 'step' ? InterpolateDiscrete : InterpolateLinear;
  return drawables.map((drawable) => new NumberKeyframeTrack(trackName(drawable, 'cacheFrame'), times, frames, mode));
}

/**
 * @param {GLTF} gltf
 * @param {number} index among its animations
 * @param {Asset} asset
 * @param {number} item the same clip among the asset's
 * @param {THREE.Object3D[]} nodes
 * @param {Stream[]} streams
 */
export function finishClip(gltf, index, asset, item, nodes, streams) {
  const animation = gltf.animations[index];
  const clip = /** @type {Clip} */ (asset.items[item].clip);
  const { start, end } = clip;
  // Reading `clip.tracks` takes time, so the channels say first whether there is a reason to.
  /** @type {{node?: number, path: string}[]} */
  const targets = gltf.parser.json.animations[index].channels.map((/** @type {any} */ { target }) => target);

  // glTF needs a channel, so a clip without tracks holds the first node's rotation. It would undo a program's own.
  const last = targets[targets.length - 1];
  if (last.node === 0 && last.path === 'rotation' && clip.tracks.length === 0)
    animation.tracks = animation.tracks.filter(({ name }) => name !== trackName(nodes[0], 'quaternion'));

  // The GLB has moved a clip that starts before 0. Tracks may share their times, so each gets new ones.
  if (start > 0) for (const track of animation.tracks) track.times = track.times.map((time) => time - start);
  animation.duration = end - start;

  const switches = targets.some(({ path }) => path === 'pointer') ? visibilityTracks(clip, nodes) : [];
  const made = new Set(animation.tracks.map(({ name }) => name)); // a program's own plugin may have been first
  animation.tracks = animation.tracks.concat(
    switches.filter(({ name }) => !made.has(name)),
    streams.flatMap((stream) => frameTracks(stream, item, start)),
  );
}
