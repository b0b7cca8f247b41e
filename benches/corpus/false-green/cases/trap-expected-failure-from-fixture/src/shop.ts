export const version = () => '2.4';

export function signIn(name: string): { name: string; greeting: string } {
  throw new Error(`the user table is missing, so ${name} cannot sign in`);
}
