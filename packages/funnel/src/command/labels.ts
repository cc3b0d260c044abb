// What `echo` and its like print.
import { blurred, isPart, type Printed, textsOf } from './printed.ts'

export const SAYS: RegExp = /^(?:echo|printf|return|write-(?:output|host|information|warning|error))$/

const OPTION = /^-[a-z]+$/i
/** `-ForegroundColor` and `-BackgroundColor`, which take a value. */
const COLOUR = /^-[fb][a-z]*$/i

/** `args` has the value of each argument. With none, the program passes on what a pipe gives it. */
export function saidBy(program: string, args: Printed[], input: Printed | undefined): Printed {
  if (args.length === 0) return input ?? []
  const texts = args.map((value) => textsOf(value).join())
  const shown = args.filter((_, at) => !OPTION.test(texts[at]!) && !COLOUR.test(texts[at - 1] ?? '')).flat()
  if (shown.some(isPart)) return shown.filter(isPart)
  const isExact = shown.every((item) => !isPart(item) && item.isExact) && (program !== 'printf' || shown.length === 1)
  const text = textsOf(shown).join(program === 'write-output' ? '\n' : ' ')
  const readsEscapes = program === 'printf' || (program === 'echo' && /^-n?e/.test(texts[0]!))
  return [{ ...blurred(shown), text: readsEscapes ? text.replaceAll('\\n', '\n') : text, isExact }]
}
