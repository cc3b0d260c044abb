export { selectRun as selectLogPart } from './run/index.ts'
