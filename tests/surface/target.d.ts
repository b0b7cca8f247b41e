import type { Locator, Page } from '@playwright/test';
/** All that is given must hold. Texts are matched whole. */
export interface ControlQuery {
    /** A resource id, with or without `package:id/`. On the web, an `id` or a test id. */
    id?: string;
    text?: string;
    /** The content description. On the web, the `aria-label` or `title`. */
    description?: string;
    /** On the web, the placeholder. */
    hint?: string;
    /** The words that name a field. On Android: its description, its hint, or the text before it. */
    label?: string;
}
/** One query for every target, or one for each. */
export type ControlMap = ControlQuery | {
    web?: ControlQuery | string | ((page: Page) => Locator);
    android?: ControlQuery;
    other?: {
        using: string;
        value: string;
    };
};
export interface Bounds {
    x: number;
    y: number;
    width: number;
    height: number;
}
export type ControlState = Partial<Record<'checked' | 'enabled' | 'selected' | 'focused', boolean>>;
export interface Control {
    tap(): Promise<void>;
    fill(text: string): Promise<void>;
    bounds(): Promise<Bounds>;
    /** A query, which does not wait and is no assertion. */
    isVisible(): Promise<boolean>;
}
export interface Target {
    readonly name: 'web' | 'android' | 'other';
    /** Only on the web. */
    readonly page: Page | undefined;
    controls<Name extends string>(maps: Record<Name, ControlMap>): Record<Name, Control>;
    touch(x: number, y: number): Promise<void>;
    back(): Promise<void>;
    /** Brings more of what is that way into view. */
    scroll(direction: 'up' | 'down' | 'left' | 'right'): Promise<void>;
    viewport(): Promise<{
        width: number;
        height: number;
    }>;
    readonly keyboard: {
        press(key: 'Enter' | 'Tab' | 'Backspace' | 'Escape'): Promise<void>;
        /** A query. The web has no keyboard to show. */
        isShown(): Promise<boolean>;
        hide(): Promise<void>;
    };
    /** Ends the app. Its stored data stays. */
    terminate(): Promise<void>;
    activate(): Promise<void>;
    /** A query: the package in front, or on the web the page's origin. */
    foreground(): Promise<string>;
    /** Touches the sensor with an enrolled finger, on an emulator that the run started. */
    fingerprint(id?: number): Promise<void>;
}
export interface AndroidDevice {
    /** The app's package. */
    package: string;
    activity?: string;
    /** A device that is already there, as `adb devices` names it. Give this or `emulator`. */
    serial?: string;
    /** The name of an AVD, which the run starts and stops. */
    emulator?: string;
    /** It is installed before the first test. */
    apk?: string;
    /** By default the app's data is cleared before each test. */
    keepData?: boolean;
    /** The `versionName` or `versionCode` that must be installed. */
    build?: string;
    widthDp?: number;
    /** As in `closed`, `half-opened` or `opened`. */
    posture?: string;
    /** More for Appium. */
    capabilities?: Record<string, unknown>;
}
/** Capabilities alone name another Appium driver, which is experimental. */
export type Device = AndroidDevice | {
    capabilities: Record<string, unknown>;
};
