export { default as headed } from './headed';
export * as basket from './basket';
