import type { FieldKey, SharedKey, Strings, Translate } from '@dsh-context/shared/client/strings.ts'
import type { FIELDS } from '../fields.ts'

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
  nothingFound: 'Nothing was found.',
  hasNext: 'There is a next page, which the model can ask for.',
}

const enFields: Record<FieldKey<typeof FIELDS>, string> = {
  maxResultChars: 'Longest result',
  'maxResultChars.hint': 'In characters. A longer one comes in pages. Left empty, a range that the model names may be longer than a page of matches.',
  readWindowDefault: 'Neighbours in a read-back',
  'readWindowDefault.hint': 'Lines or events added on each side, unless the model says how many.',
  timeoutMs: 'Time limit, in ms',
  'timeoutMs.hint': 'For one call of any of the three tools.',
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
  nothingFound: '没有找到任何内容。',
  hasNext: '还有下一页，模型可以继续请求。',

  maxResultChars: '结果长度上限',
  'maxResultChars.hint': '以字符计，更长的结果会分页。留空时，模型指定的范围可以比一页匹配结果更长。',
  readWindowDefault: '回读时附带的相邻内容',
  'readWindowDefault.hint': '模型未指定时，前后各附带的行数或事件数。',
  timeoutMs: '时间限制（毫秒）',
  'timeoutMs.hint': '适用于三个工具的每一次调用。',
}

export const STRINGS: Strings = { en: { ...en, ...enFields }, zh }

export type ProxyTranslate = Translate<ProxyKey | SharedKey>
