// One conversation in the web UI, whose model a test scripts turn by turn.
import type { Browser, Page } from 'playwright-core'
import { type Conversation, scratchFolder, type Script, type Step, startModel, startWeb, type WebHost } from '../harness/index.ts'
import { launchChromium, openDsh, openTab, type PageOptions, send } from './browser.ts'

export interface Chat {
  home: string
  workspace: string
  page: Page
  /** Console errors and uncaught exceptions, of every page so far. */
  errors(): string[]
  /** Every tool result so far, as the model got it. */
  results(): string[]
  conversations: Conversation[]
  /** Sends a message, has the model take `steps`, and gives their results once the turn has ended. */
  turn(...steps: Step[]): Promise<string[]>
  rename(title: string): Promise<void>
  /** Shows the conversation on a new page, which takes the place of `page`. */
  reopen(options?: PageOptions): Promise<void>
  /** Stops DSH, calls `meanwhile`, and shows the conversation on a new DSH. */
  restart(meanwhile?: () => void): Promise<void>
  close(): Promise<void>
}

export async function startChat(home: string, { workspace = scratchFolder('workspace'), patch = [] as object[], others = {} as Record<string, Script> } = {}): Promise<Chat> {
  const script: Step[] = []
  const model = await startModel(script, others)
  const errorLists: string[][] = []
  let web: WebHost = await startWeb(home, workspace, model.url, { patch })
  const browser: Browser = await launchChromium()
  let turns = 0
  let title = 'A scripted title reply.'

  async function newPage(options?: PageOptions): Promise<Page> {
    const { page, errors } = await openDsh(browser, web.url, options)
    errorLists.push(errors)
    return page
  }

  const chat: Chat = {
    home,
    workspace,
    page: await newPage(),
    errors: () => errorLists.flat(),
    results: () => model.conversations[0]?.results ?? [],
    conversations: model.conversations,
    async turn(...steps: Step[]): Promise<string[]> {
      const [before, closing] = [chat.results().length, `Task ${++turns} is done.`]
      // The host may have asked the model in between, as it does when a job or a subagent ends.
      script.length = model.conversations[0]?.requests.length ?? 0
      script.push(...steps, closing)
      if (turns > 1) await showConversation(chat.page, title)
      await send(chat.page, `Do task ${turns}.`)
      await chat.page.getByText(closing).waitFor({ timeout: 90_000 })
      await chat.page.getByRole('button', { name: 'Send message' }).waitFor()
      return chat.results().slice(before)
    },
    async rename(newTitle: string): Promise<void> {
      title = newTitle
      await web.rename(model.conversations[0]!.sessionId, title)
    },
    async reopen(options?: PageOptions): Promise<void> {
      await chat.page.close()
      chat.page = await newPage(options)
      await showConversation(chat.page, title)
    },
    async restart(meanwhile?: () => void): Promise<void> {
      await chat.page.close()
      await web.stop()
      meanwhile?.()
      web = await startWeb(home, workspace, model.url, { patch })
      await chat.reopen()
    },
    async close(): Promise<void> {
      await browser.close()
      await web.stop()
      await model.close()
    },
  }
  return chat
}

async function showConversation(page: Page, title: string): Promise<void> {
  await page.getByRole('treeitem', { name: title }).first().click()
  await openTab(page, 'Chat')
}
