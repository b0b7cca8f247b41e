// All of the `target` fixture that is loaded only when a test uses it.
export { targetOn } from './control';
export { openDevice } from './device';
export { Machines } from './machines';
export { presence, states, text } from './matchers';
export { openWeb } from './web';
