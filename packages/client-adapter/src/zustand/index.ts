export { type BindOptions, type BoundState, bindStore } from "./bind-store.ts";
