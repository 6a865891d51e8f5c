// A TypeScript program that uses the package. It is only compiled.
import { decode, toGlb, type Asset, type GlbOptions } from 'packer-web';
import { PackerLoader, type PackerModel } from 'packer-web/three';
import type { AnimationClip, Camera, Group, Skeleton } from 'three';
import type { GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const loader = new PackerLoader().setPath('models/').setDecodeOptions({ worker: false }).setKTX2Loader(null);
const model: PackerModel = await loader.register(() => ({ name: 'ours' })).loadAsync('hero.pk');
export const inPlaceOf: [GLTFLoader, GLTF, Asset] = [loader, model, model.asset];
export const fields: [Group, AnimationClip[], Camera[]] = [model.scene, model.animations, model.cameras];
loader.load('hero.pk', ({ skins, asset }): [Skeleton[], string?] => [skins, asset.copyright]);
await loader.parseAsync(new Uint8Array(8));

const options: GlbOptions = { path: 'models/', maxMemory: 1e8, warn: (message) => message.length };
export const glb: ArrayBuffer = await toGlb(new ArrayBuffer(8), options);

const { items, caches } = await decode(new Uint8Array(8));
export const arrays: (Float32Array | Uint32Array | Uint8Array | undefined)[] = [
  items[0].mesh?.primitives[0].triangles,
  items[0].clip?.tracks[0].times,
  items[0].recipe?.drawTexture(),
  items[0].scatters?.[0].transforms,
  items[0].terrain?.makeChunk(items[0].terrain.listChunks([0, 9, 0], 500)[0].place).vertices,
  items[0].emitter?.points(0.5, { loop: false }),
  caches[0].play(1, 0.5, { loop: true }).positions,
];

// @ts-expect-error an item may have no mesh
items[0].mesh.primitives;
// @ts-expect-error no track has this property
items[0].clip?.tracks[0].property === 'colour';
// @ts-expect-error it takes bytes
await toGlb('hero.pk');
// @ts-expect-error it is no option
loader.setDecodeOptions({ threads: 2 });
