import type { FieldKey, SharedKey, Strings, Translate } from '@dsh-context/shared/client/strings.ts'
import type { FIELDS } from '../fields.ts'
import { NOTE_STRINGS, type StatedFact } from './note-strings.ts'

const en = {
  context_query: 'Search history',
  context_grep: 'Search output',
  context_slice: 'Read back',
  running: 'Running',
  failed: 'Failed',
  nextPage: 'next page',
  'matches.none': 'No matches',
  'matches.one': '1 match',
  'matches.many': '{count} matches',
  'matches.part': '{shown} of {count} matches',
  'lines.one': '1 line',
  'lines.many': '{count} lines',
  'lines.part': '{count} lines, more follow',
  recap: 'Recap',
  'items.none': 'Nothing to recap',
  'items.one': '1 item',
  'items.many': '{count} items',
  'items.part': '{shown} of {count} items',
  'kind.user': 'Your message',
  'kind.answer': 'Your answer',
  'kind.task': 'Task from the parent agent',
  'kind.file': 'File written',
  'kind.output': 'Saved output',
  moreMatches: '{count} more on later pages',
  toldModel: 'What the model was told',
  yes: 'yes',
  no: 'no',
  nothingFound: 'Nothing was found.',
  hasNext: 'There is a next page, which the model can ask for.',
  about: 'The model gets three read-only tools: context_query searches the conversation, context_grep searches saved output, and context_slice reads either back. A long answer comes in pages.',
  otherKeys: 'grepMaxBytes, rgGraceMs',
}

const enFields: Record<FieldKey<typeof FIELDS>, string> = {
  maxResultChars: 'Page size',
  'maxResultChars.hint': 'In characters. Left empty, a page holds 8,000, or 32,000 of a range or event that the model names.',
  readWindowDefault: 'Neighbours in a read-back',
  'readWindowDefault.hint': 'Lines or events added on each side, unless the model says how many.',
  timeoutMs: 'Time limit, in ms',
  'timeoutMs.hint': 'For one call of any of the three tools.',
  recapAfterCompaction: 'Recap after a compaction',
  'recapAfterCompaction.hint': 'Gives the model your earlier messages word for word, and lists the files it wrote and the saved outputs, without being asked. This usually adds 5,000 to 10,000 characters.',
}

type ProxyKey = keyof typeof en | FieldKey<typeof FIELDS>

const zh: Record<ProxyKey, string> = {
  context_query: '搜索历史',
  context_grep: '搜索输出',
  context_slice: '回读',
  running: '运行中',
  failed: '失败',
  nextPage: '下一页',
  'matches.none': '无匹配',
  'matches.one': '1 处匹配',
  'matches.many': '{count} 处匹配',
  'matches.part': '{count} 处匹配中的 {shown} 处',
  'lines.one': '1 行',
  'lines.many': '{count} 行',
  'lines.part': '{count} 行，未完',
  recap: '回顾',
  'items.none': '没有可回顾的内容',
  'items.one': '1 项',
  'items.many': '{count} 项',
  'items.part': '{count} 项中的 {shown} 项',
  'kind.user': '你的消息',
  'kind.answer': '你的回答',
  'kind.task': '上级智能体交付的任务',
  'kind.file': '写过的文件',
  'kind.output': '已保存的输出',
  moreMatches: '后面几页还有 {count} 处',
  toldModel: '给模型的说明',
  yes: '是',
  no: '否',
  nothingFound: '没有找到任何内容。',
  hasNext: '还有下一页，模型可以继续请求。',
  about: '模型会得到三个只读工具：context_query 搜索对话历史，context_grep 搜索已保存的输出，context_slice 回读两者的内容。过长的结果会分页。',
  otherKeys: 'grepMaxBytes、rgGraceMs',

  maxResultChars: '每页长度',
  'maxResultChars.hint': '以字符计。留空时每页 8,000 个字符；模型指定范围或事件时，每页 32,000 个字符。',
  readWindowDefault: '回读时附带的相邻内容',
  'readWindowDefault.hint': '模型未指定时，前后各附带的行数或事件数。',
  timeoutMs: '时间限制（毫秒）',
  'timeoutMs.hint': '适用于三个工具的每一次调用。',
  recapAfterCompaction: '压缩后自动回顾',
  'recapAfterCompaction.hint': '无需模型请求，就把你之前的消息原文、它写过的文件和已保存的输出清单交给它。通常会增加 5,000 到 10,000 个字符。',
}

/** What a card calls each argument of the tools, in English and in Chinese. */
const ARGUMENTS = {
  text: ['Question', '问题'],
  pattern: ['Pattern', '模式'],
  path: ['File', '文件'],
  citation: ['Citation', '引用'],
  seq: ['Event', '事件'],
  types: ['Event types', '事件类型'],
  surface: ['Visibility', '可见性'],
  from: ['From event', '起始事件'],
  to: ['To event', '结束事件'],
  tool: ['Tool', '工具'],
  session: ['Conversation', '对话'],
  order: ['Order', '排序'],
  limit: ['At most', '数量上限'],
  literal: ['Literal text', '按原文匹配'],
  caseSensitive: ['Match case', '区分大小写'],
  context: ['Lines around', '上下文行数'],
  before: ['Before', '向前附带'],
  after: ['After', '向后附带'],
}

export function isKnownArgument(name: string): name is keyof typeof ARGUMENTS {
  return Object.hasOwn(ARGUMENTS, name)
}

const argumentsIn = (language: 0 | 1): Record<string, string> => Object.fromEntries(Object.entries(ARGUMENTS).map(([name, labels]) => [`argument.${name}`, labels[language]!]))

export const STRINGS: Strings = { en: { ...en, ...enFields, ...argumentsIn(0), ...NOTE_STRINGS.en }, zh: { ...zh, ...argumentsIn(1), ...NOTE_STRINGS.zh } }

export type ProxyTranslate = Translate<ProxyKey | SharedKey | `argument.${keyof typeof ARGUMENTS}` | `note.${StatedFact}`>
