// The types that the page's scripts name in their JSDoc comments. This file is not part of a page.

// The parts of plan.json that a page reads. docs/shaders.md defines them.
interface Plan {
  requires: { floatTargets: boolean; floatBlending: boolean };
  output: { plane: number; width: number; height: number; depth: number; simRate: number };
  inputs: Input[];
  uniforms: { binding: number; bytes: number; blockBytes?: number; texture?: Shape };
  planes: Plane[];
  passes: Pass[];
  tables: (Shape & { texels: number[] }) | null;
}
interface Shape { format: string; width: number; height: number }
interface Input {
  name: string; kind: string; type: string; slot: number; initial: number[]; min: number; max: number;
  role?: string; label?: string; step?: number; choices?: string[]; least?: number[]; most?: number[];
}
interface Plane {
  format: string; storage: number; frames: number; flat: boolean; depth?: number; file?: string | null;
  widthAt: number; heightAt: number; mostWidthAt: number; mostHeightAt: number;
}
interface Pass {
  name: string; kind: string; adds?: boolean; plane: number; age: number; guardAt: number | null; roundsAt?: number; repeatFrom: number;
  vertex: Stage; fragment: Stage; textures: Binding[];
}
interface Stage { file: string; entry: string }
interface Binding { name: string; binding: number; plane: number | null; age: number; uniforms?: boolean }

// What page.c writes into the page. A folder maps each file's name to its text, or to its deflated bytes in base64.
type Folder = Record<string, string>;
interface Program {
  title: string; wgsl: Folder; glsl: Folder;
  song: { ticks: number; seconds: number; flac: string; inputs: string; beams: string[] };
}
declare function runTickCode(clocks: unknown, inputs: number[], state: number[], uniforms: Float32Array): void;

// WebGPU or WebGL2, as the player sees it. T is the device's own record of a texture.
interface Device<T = any> {
  name: string;
  plan: Plan;
  longestSide: number;
  // Settles when the device can draw no more. It is fulfilled after a loss, and rejected after an error.
  ended: Promise<unknown>;
  makeTexture(format: string, width: number, height: number): T;
  freeTexture(texture: T): void;
  write(texture: T, texels: Float32Array | Uint16Array): void;
  upload(uniforms: Float32Array): void;
  draw(job: { pass: number; target: T; sources: T[]; width: number; height: number; strewn: number }): void;
  submit(): void;
  show(texture: T): void;
}

// A plan's textures at one size.
interface Player {
  width: number;
  height: number;
  step(tick: number): void;
  show(): void;
  free(): void;
}
