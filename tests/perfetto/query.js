// Loads a trace into Perfetto's trace processor, and prints the text that a query gives: query.js FOLDER TRACE SQL
//
// FOLDER holds Perfetto's web interface, whose worker wraps the processor as WebAssembly. The numbers are those of
// fields and methods in Perfetto's trace_processor.proto.
"use strict";
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { runInNewContext } = require("node:vm");

const [folder, trace, sql] = process.argv.slice(2);
const [APPEND, FINALIZE, QUERY] = [1, 2, 3];
const [MESSAGE, METHOD, TRACE_DATA, QUERY_ARGUMENTS, QUERY_TEXT] = [1, 2, 101, 103, 1];
const [FATAL_ERROR, APPEND_RESULT, QUERY_RESULT, ERROR, BATCH, STRING_CELLS] = [5, 201, 203, 2, 3, 5];

const varint = (n) => (n < 128 ? [n] : [128 | (n & 127), ...varint(n >>> 7)]);
const field = (number, bytes) => Buffer.concat([Buffer.from([number * 8 + 2, bytes.length].flatMap(varint)), bytes]);
const request = (method, ...fields) => field(MESSAGE, Buffer.concat([Buffer.from([METHOD * 8, method]), ...fields]));

// The fields that lie at this path of numbers. The replies hold only integers and runs of bytes.
function* find(bytes, number, ...path) {
    let at = 0;
    const next = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * next());
    while (at < bytes.length) {
        const [tag, length] = [next(), next()];
        if (tag % 8 !== 2) continue;
        const value = bytes.subarray(at, (at += length));
        if (tag >>> 3 === number) yield* path.length ? find(value, ...path) : [value];
    }
}

// As much of a browser's worker as the bundle uses. Its warnings are only progress.
const worker = { performance, setTimeout, TextDecoder, Uint8Array, WorkerGlobalScope: class {} };
worker.self = worker;
worker.location = { href: "file:///" };
worker.console = { ...console, warn() {} };
worker.XMLHttpRequest = class {
    open(_, name) {
        this.response = readFileSync(join(folder, name));
    }
    send() {}
};
runInNewContext(readFileSync(join(folder, "engine_bundle.js"), "utf8"), worker);

setImmediate(() => {
    const parts = [];
    const port = { postMessage: (part) => parts.push(part) };
    worker.onmessage({ data: port });
    port.onmessage({ data: request(APPEND, field(TRACE_DATA, readFileSync(trace))) });
    port.onmessage({ data: request(FINALIZE) });
    port.onmessage({ data: request(QUERY, field(QUERY_ARGUMENTS, field(QUERY_TEXT, Buffer.from(sql)))) });

    const text = (...path) => [...find(Buffer.concat(parts), MESSAGE, ...path)].join("");
    const errors = text(FATAL_ERROR) + text(APPEND_RESULT, ERROR) + text(QUERY_RESULT, ERROR);
    if (errors) throw new Error(errors);
    process.stdout.write(text(QUERY_RESULT, BATCH, STRING_CELLS).replaceAll("\0", "\n"));
});
