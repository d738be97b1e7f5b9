/** The bytes that RESP is framed with. As an enum they are written into the code that uses them. */
export enum Byte {
  LF = 10,
  CR = 13,
  Dollar = 36,
  Star = 42,
  Plus = 43,
  Minus = 45,
  Zero = 48,
  Colon = 58,
  Greater = 62,
  K = 75,
  O = 79,
  Tilde = 126,
}
