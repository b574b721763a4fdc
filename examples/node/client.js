// Streams cases to daemons, then grades submissions by the digests of their tests.
//
// npm ci --prefix examples/node
// node examples/node/client.js 127.0.0.1:50051
// node examples/node/client.js ipv4:127.0.0.1:50051,127.0.0.1:50052

const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { promisify } = require("node:util");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const root = `${__dirname}/../..`;
const proto = loadSync(`${root}/proto/tempter/v1/judge.proto`, { enums: String, defaults: true });
const { Judge } = grpc.loadPackageDefinition(proto).tempter.v1;
const judge = new Judge(process.argv[2] ?? "127.0.0.1:50051", grpc.credentials.createInsecure(), {
  "grpc.service_config": readFileSync(`${root}/config/service-config.json`, "utf8"),
  "grpc.per_rpc_retry_buffer_size": 4 << 20, // A larger request is not retried.
  "grpc.keepalive_time_ms": 10_000, // Notices a daemon that has gone silent.
});
const gradeSubmission = promisify(judge.gradeSubmission).bind(judge);
// grpc-js reads waitForReady only from a call's metadata, not from the service config.
const patiently = () => [new grpc.Metadata({ waitForReady: true }), { deadline: Date.now() + 60e3 }];

const MAZES = { first: ["S.X.", "..X.", "..XD", "...."], second: ["S.X.", "..X.", "...D"] };
const TESTS = ["1 3 2\nS.D\n1 3 1\nS.D\n0 0 0\n", "2 2 2\nS.\n.D\n0 0 0\n"];
const SUBMISSIONS = Array(10).fill([["YES\nNO\n", "YES\n"], ["YES\nYES\n", "YES\n"]]).flat();

async function solve() {
  const stream = judge.solve(...patiently());
  for (const [id, rows] of Object.entries(MAZES)) {
    stream.write({ id, rows, steps: 5, wantPath: true });
  }
  stream.end();
  for await (const { id, verdict, path, error, reason } of stream) {
    console.log(id, verdict, path || error || reason);
  }
}

async function grade() {
  const whole = TESTS.map((test) => ({ input: Buffer.from(test) }));
  const digests = TESTS.map((test) => ({ inputSha256: createHash("sha256").update(test).digest() }));
  let misses = 0;
  let uploadsDue = 0;
  for (const [place, outputs] of SUBMISSIONS.entries()) {
    for (;;) {
      const tests = uploadsDue-- > 0 ? whole : digests;
      const runs = tests.map((test, at) => ({ ...test, output: Buffer.from(outputs[at]) }));
      const { outcome, testsPassed } = await gradeSubmission({ tests: runs }, ...patiently());
      if (outcome !== "OUTCOME_UNKNOWN_TEST") {
        console.log(place + 1, outcome, testsPassed, tests === whole ? "uploaded" : "by digest");
        break;
      }
      // Daemons take turns, so it may take several uploads to reach the one that missed.
      uploadsDue = ++misses;
    }
  }
}

solve().then(grade).finally(() => judge.close());
