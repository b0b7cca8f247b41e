// The core's answers about a locator. crates/heal/src/questions.rs says what each means.

export interface Opening {
  id: number;
  selector: string;
  isRepaired: boolean;
  look: 'never' | 'once' | 'waiting' | 'afterwards';
  horizonMs: number;
  blindMs: number;
}

export interface Need {
  selector: string;
  wants: 'paths' | 'page';
}

export type Sight = 'fine' | 'candidate' | 'nothing' | 'too-many';

export type Looked = { sight: Sight } | { needs: Need[] };

export interface Decided {
  selector: string | null;
  error: string | null;
}
