// Small committed projects with requirements.
import { project } from './project.ts';

export const OK = 'expect(process.pid).toBeGreaterThan(0);';

/** One authoritative requirement. A claim is its id, or its fields. */
export const requirement = (id, claims, more = {}) => ({
  id,
  status: 'authoritative',
  claims: claims.map((claim) => ({ description: 'It is so.', ...(typeof claim === 'string' ? { id: claim } : claim) })),
  ...more,
});

export const written = (...requirements) => JSON.stringify({ version: 1, requirements }, null, 1);

export function committed(files, settings = '') {
  const own = {
    '.gitignore': 'node_modules\ntest-results\nlocal\n',
    'truegreen.config.yaml': `requirements: r.json\n${settings}`,
  };
  const made = project({ ...own, ...files });
  made.commit();
  return made;
}

export const claims = (gate) => Object.fromEntries(gate.claims.map(({ id, status }) => [id, status]));

export const weights = (gate) => Object.fromEntries(gate.reasons.map(({ id, weight }) => [id, weight]));
