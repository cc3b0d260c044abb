// The facts of an answer's note that a card states, in Chinese. In English it states them in the note's own words.
import type { Strings } from '@dsh-context/shared/client/strings.ts'
import type { FactKind } from '@dsh-context/shared/notes'

const zh = {
  noExactMatch: '没有完全匹配。',
  phraseInSpill: '对话中没有完全匹配，但已保存的输出中有这个短语。',
  ranked: '按词语相关度排序，最相关的在前。',
  weakerFollow: '其余结果的相关度较低。',
  absentWords: '没有任何匹配包含：{0}。',
  outsideFilters: '这段文字存在，但不在筛选范围内。',
  onlyQuestions: '这些结果只是在询问它。',
  oldestFirst: '最早的在前。',
  hostMessagesLeftOut: '已略去 DSH 以用户身份发送的消息。',
  sessionsOutOfTime: '时间不够，只搜索了 {1} 个对话中的 {0} 个。',
  sessionsUnreadable: '只搜索了 {1} 个对话中的 {0} 个，其余无法读取。',
  newestSessions: '涵盖 {1} 个对话中最新的 {0} 个。',
  spillsOutOfTime: '只搜索了 {1} 份已保存输出中的 {0} 份。',
  spillGone: '有 1 份输出已过期或被删除，未被搜索。',
  spillsGone: '有 {0} 份输出已过期或被删除，未被搜索。',
  guarded: '被其他插件改动过的结果，只搜索了其放行的部分。',
  noSpills: '没有已保存的输出，只搜索了对话。',
  noRipgrep: '未搜索已保存的输出，且模式按原文匹配：{0}。',
  wholeFile: '搜索的是整个文件，而不只是这些行。',
  invalidRegex: '模式不是有效的正则表达式（{0}），已按原文匹配。',
  barAsEither: '把 \\| 当作竖线字符时没有匹配，因此已按 | 理解。',
  unreadJob: '后台任务可能还有更多输出。',
  notUtf8: '部分输出不是 UTF-8（可能是 GBK 或 UTF-16），只能读取或匹配其中的 ASCII 字符：{0}。',
  recapEmpty: '没有任何用户消息、写过的文件或已保存的输出离开模型的视野。',
  recapMessagesFollow: '之后的 {0} 条消息在后面几页。',
  recapRestFollows: '此处省略的内容在后面几页。',
} satisfies Partial<Record<FactKind, string>>

export type StatedFact = keyof typeof zh

export function isStatedFact(kind: string = ''): kind is StatedFact {
  return Object.hasOwn(zh, kind)
}

const stringsOf = (wording: (text: string) => string): Record<string, string> => Object.fromEntries(Object.entries(zh).map(([kind, text]) => [`note.${kind}`, wording(text)]))

export const NOTE_STRINGS: Strings = { en: stringsOf(() => '{text}'), zh: stringsOf((text) => text) }
