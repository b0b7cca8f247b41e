// Many shards from one real one, each with other tests and a key of its own. Running them all would take an hour.
import { createHash, generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** @type {(bytes: string | Buffer) => string} */
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** @type {(from: string, to: string, total: number, edit?: (event: any, index: number) => void) => void} */
export function forgeShards(from, to, total, edit) {
  const lines = fs.readFileSync(path.join(from, 'events.jsonl'), 'utf8').trimEnd().split('\n');
  const envelope = JSON.parse(fs.readFileSync(path.join(from, 'receipt.json'), 'utf8'));
  const ids = lines
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => kind === 'test-planned')
    .map(({ id }) => id);
  const indexes = Array.from({ length: total }, (_, at) => at + 1);
  const idIn = (index, id) => sha256(index + id).slice(0, 16);
  const all = indexes.flatMap((index) => ids.map((id) => idIn(index, id))).sort();
  const whole = { tests: all.length, digest: sha256(all.map((id) => `${'\0'.repeat(7)}\x10${id}`).join('')) };

  for (const index of indexes) {
    const statement = JSON.parse(Buffer.from(envelope.payload, 'base64').toString());
    const [run, shard] = [randomBytes(8).toString('hex'), { ...statement.predicate.shard, index, total, whole }];
    const rewrite = (line) => {
      const event = { ...JSON.parse(line), run };
      if (event.kind === 'shard') Object.assign(event, shard);
      if (event.kind === 'test-planned')
        Object.assign(event, { id: idIn(index, event.id), file: `${index}/${event.file}` });
      if (event.test) event.test = idIn(index, event.test);
      edit?.(event, index);
      return `${JSON.stringify(event)}\n`;
    };
    const events = lines.map(rewrite).join('');
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const signer = { publicKey: publicKey.export({ type: 'spki', format: 'pem' }) };
    Object.assign(statement.predicate, {
      runId: run,
      shard,
      signer,
      events: { path: 'events.jsonl', sha256: sha256(events) },
    });
    const [payload, type] = [Buffer.from(JSON.stringify(statement)), envelope.payloadType];
    const sig = sign(
      null,
      Buffer.concat([Buffer.from(`DSSEv1 ${type.length} ${type} ${payload.length} `), payload]),
      privateKey,
    );
    const signatures = [
      { keyid: sha256(publicKey.export({ type: 'spki', format: 'der' })), sig: sig.toString('base64') },
    ];
    const folder = path.join(to, String(index));
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'events.jsonl'), events);
    const receipt = { ...envelope, payload: payload.toString('base64'), signatures };
    fs.writeFileSync(path.join(folder, 'receipt.json'), `${JSON.stringify(receipt)}\n`);
  }
}
