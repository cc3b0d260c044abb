// The host's components, as far as the plugins use them. DSH 0.2 publishes no types for them.
declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ComponentProps, FC, ReactNode } from 'react'

  export type Icon = FC<{ size?: number }>
  export const IconBrowseOutlineRegular: Icon
  export const IconChevronDownOutlineRegular: Icon
  export const IconChevronUpOutlineRegular: Icon
  export const IconChevronRightOutlineRegular: Icon
  export const IconClockOutlineRegular: Icon
  export const IconRightUpOutlineRegular: Icon
  export const IconSearchOutlineRegular: Icon

  export const Button: FC<ComponentProps<'button'> & { variant?: 'ghost' | 'outline'; size?: 'sm' }>
  export const Input: FC<ComponentProps<'input'> & { icon: ReactNode }>
  /** Keeps the focus inside, starting at the element with `data-modal-autofocus`, and gives it back on Escape. */
  export const Modal: FC<Record<'title' | 'closeLabel' | 'className' | 'contentClassName', string> & { open: boolean; onClose(): void; children: ReactNode }>
  export const Switch: FC<{ checked: boolean; label: string; disabled: boolean; onChange(checked: boolean): void }>
  export const Tag: FC<{ tone?: 'neutral' | 'outline'; children: ReactNode }>
  export const TextShimmer: FC<{ className?: string; children: ReactNode }>

  export function writeClipboard(text: string): Promise<boolean>

  export const DisclosureRow: FC<{
    icon: ReactNode
    title: string
    titleClassName?: string
    running: boolean
    open: boolean
    expandable: boolean
    expandOnRowClick: boolean
    keepContentWhenOpen: boolean
    collapsedContent: ReactNode
    onToggle(): void
    children: ReactNode
  }>

  export function SegmentedControl<Value extends string>(props: {
    id: string
    label: string
    value: Value
    options: { value: Value; label: string }[]
    onChange(value: Value): void
  }): ReactNode

  export interface FormState {
    writable: boolean
    /** The latest save failed, and nothing has been edited since. */
    failed: boolean
  }

  /** Where a form's values are read and saved. */
  export interface FormScope {
    getSnapshot(): object
    subscribe(listener: () => void): () => void
    mutate(changes: object[], revision?: number): Promise<boolean>
  }

  export interface FieldState {
    text: string
    overridden: boolean
    invalid: boolean
  }

  export interface FieldCodec {
    field: string
    format(value: unknown): string
    /** Undefined refuses the text. */
    parse(text: string): { kind: 'clear' } | { kind: 'set'; value: unknown } | undefined
  }

  export interface FormActions {
    edit(field: string, text: string): void
    resetField(field: string): void
    save(): void
    discard(): void
  }

  export class SettingsFormModel {
    constructor(scope: FormScope, fields: FieldCodec[])
    bind<State>(read: () => State): { getSnapshot(): State; subscribe(listener: () => void): () => void }
    shell(): FormState
    field(field: string): FieldState
    actions(): FormActions
    dispose(): void
  }

  export const SettingsForm: FC<{
    labels: Record<'unavailable' | 'readOnly' | 'saveFailed' | 'save' | 'saving', string>
    state: FormState
    onSave(): void
    onDiscard(): void
    children: ReactNode
  }>

  export const SettingsValueField: FC<
    FieldState &
      Record<'id' | 'label' | 'hint' | 'placeholder' | 'overriddenLabel' | 'resetLabel' | 'invalidLabel', string> & {
        numeric: boolean
        disabled: boolean
        onEdit(text: string): void
        onReset(): void
      }
  >
}

declare module '*.css' {
  const text: string
  export default text
}
