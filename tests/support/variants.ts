/**
 * The ways in which a scenario runs. `more` repeat it on an older Playwright, another client or the like, and run only
 * under `npm test -- --all`, as before a release.
 */
export const variants = (usual, more) => (process.env.ALL_VARIANTS ? [...usual, ...more] : usual);
