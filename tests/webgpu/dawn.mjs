// Runs WGSL on Dawn, with the bind group layouts that the compiler described.
//
// Usage: node dawn.mjs DIRECTORY
// The directory holds N.wgsl and N.json for each stage N, and B.bin with the contents of binding B
// of group 0; a texture's are 4 by 4 RGBA8 texels. A compute shader runs one workgroup, and each
// storage buffer is written back. A draw of one triangle writes target.bin. Without any .bin file,
// the pipeline is only created.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";

const TEXTURE_SIZE = 4;
const TARGET_SIZE = 64;
const TEXEL_BYTES = 4;
const FORMAT = "rgba8unorm";

process.chdir(process.argv[2]);
const { create, globals } = await import(pathToFileURL(process.env.SPVLOWER_DAWN));
const { GPUBufferUsage, GPUMapMode, GPUTextureUsage } = globals;
globalThis.instance = create([]); // It must outlive the device.

function readStages() {
  return readdirSync(".")
    .filter((name) => name.endsWith(".wgsl"))
    .map((name) => ({
      code: readFileSync(name, "utf8"),
      ...JSON.parse(readFileSync(name.replace(".wgsl", ".json"), "utf8")),
    }));
}

function mergeLayoutEntries(stages) {
  const entries = new Map();
  for (const entry of stages.flatMap((stage) => stage.bindGroupLayouts[0]?.entries ?? [])) {
    const other = entries.get(entry.binding);
    if (other?.buffer && other.buffer.minBindingSize > entry.buffer.minBindingSize) {
      entry.buffer = other.buffer;
    }
    entries.set(entry.binding, { ...entry, visibility: entry.visibility | other?.visibility });
  }
  return [...entries.values()];
}

async function createPipeline(device, stages, groupLayout) {
  const descriptor = { layout: device.createPipelineLayout({ bindGroupLayouts: [groupLayout] }) };
  for (const { code, entryPoints } of stages) {
    const module = device.createShaderModule({ code });
    const [problem] = (await module.getCompilationInfo()).messages;
    if (problem) throw new Error(`${problem.message}: ${code.split("\n")[problem.lineNum - 1]}`);
    const [{ stage, entryPoint }] = entryPoints;
    descriptor[stage] = { module, entryPoint };
  }
  if (descriptor.compute) return device.createComputePipeline(descriptor);
  descriptor.fragment.targets = [{ format: FORMAT }];
  return device.createRenderPipeline(descriptor);
}

function createResource(device, entry) {
  if (entry.sampler) return device.createSampler();
  const content = readFileSync(`${entry.binding}.bin`);
  if (entry.texture) {
    const size = [TEXTURE_SIZE, TEXTURE_SIZE];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format: FORMAT, usage });
    device.queue.writeTexture(
      { texture },
      content,
      { bytesPerRow: TEXTURE_SIZE * TEXEL_BYTES },
      size,
    );
    return texture.createView();
  }
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = STORAGE | UNIFORM | COPY_SRC | COPY_DST;
  const buffer = device.createBuffer({ size: content.length, usage });
  device.queue.writeBuffer(buffer, 0, content);
  return { buffer };
}

async function writeResult(device, name, size, recordCopy) {
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const staging = device.createBuffer({ size, usage });
  const encoder = device.createCommandEncoder();
  recordCopy(encoder, staging);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  writeFileSync(name, new Uint8Array(staging.getMappedRange()));
}

async function dispatch(device, pipeline, group, entries) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, group);
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  for (const { binding, resource } of entries.filter((entry) => entry.resource.buffer)) {
    await writeResult(device, `${binding}.bin`, resource.buffer.size, (copier, staging) =>
      copier.copyBufferToBuffer(resource.buffer, staging),
    );
  }
}

async function draw(device, pipeline, group) {
  const size = [TARGET_SIZE, TARGET_SIZE];
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size, format: FORMAT, usage });
  const bytesPerRow = TARGET_SIZE * TEXEL_BYTES;
  await writeResult(device, "target.bin", bytesPerRow * TARGET_SIZE, (encoder, buffer) => {
    const attachment = { view: texture.createView(), loadOp: "clear", storeOp: "store" };
    const pass = encoder.beginRenderPass({ colorAttachments: [attachment] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
  });
}

async function runJob() {
  const stages = readStages();
  const adapter = await globalThis.instance.requestAdapter();
  const requiredFeatures = stages.flatMap((stage) => stage.requiredFeatures);
  const { maxComputeWorkgroupStorageSize } = adapter.limits;
  const requiredLimits = { maxComputeWorkgroupStorageSize };
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
  device.pushErrorScope("validation");
  const layoutEntries = mergeLayoutEntries(stages);
  const layout = device.createBindGroupLayout({ entries: layoutEntries });
  const pipeline = await createPipeline(device, stages, layout);
  if (layoutEntries.some(({ binding }) => existsSync(`${binding}.bin`))) {
    const entries = layoutEntries.map((entry) => ({
      binding: entry.binding,
      resource: createResource(device, entry),
    }));
    const group = device.createBindGroup({ layout, entries });
    await (stages.length === 1 ? dispatch : draw)(device, pipeline, group, entries);
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
}

// Dawn keeps the event loop alive, so the process has to exit explicitly.
try {
  await runJob();
  process.exit(0);
} catch (error) {
  process.stderr.write(`${error.message}\n`);
  process.exit(1);
}
