// grpc-js, with no code of its own for retries. stock.rs describes its input and its output.

const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const proto = loadSync("proto/tempter/v1/judge.proto", { enums: String, defaults: true });
const { Judge } = grpc.loadPackageDefinition(proto).tempter.v1;
const [target, options, ...files] = process.argv.slice(2);
const credentials = files.length
  ? grpc.credentials.createSsl(...files.map((file) => readFileSync(file)))
  : grpc.credentials.createInsecure();
const judge = new Judge(target, credentials, JSON.parse(options));
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

const SUMMARIES = {
  BatchSolve: (it) => it.responses.map((one) => one.verdict).join(" "),
  GradeSubmission: (it) => it.outcome,
  GetInfo: (it) => `${it.workers} workers`,
};

async function run(order) {
  const calls = order.calls.map(([method, request]) => [
    method,
    Judge.service[method].requestDeserialize(Buffer.from(request, "hex")),
  ]);
  const tally = {};
  let count = order.count ?? Infinity;
  let made = 0;
  if (order.count === null) lines.next().then(() => (count = 0));

  async function callInTurn() {
    while (made < count) {
      const [method, request] = calls[made++ % calls.length];
      const result = await new Promise((resolve) =>
        judge[method](request, { deadline: Date.now() + order.seconds * 1000 }, (error, it) =>
          resolve(error ? `${grpc.status[error.code]}: ${error.details}` : SUMMARIES[method](it)),
        ),
      );
      tally[result] = (tally[result] ?? 0) + 1;
    }
  }
  await Promise.all(Array.from({ length: order.at_once }, callInTurn));
  return tally;
}

(async () => {
  for await (const line of lines) console.log(JSON.stringify(await run(JSON.parse(line))));
  judge.close();
})();
