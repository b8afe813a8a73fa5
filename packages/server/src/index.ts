export type { JwksOptions } from "./auth/authenticate.ts";
export { loadOrCreateSecret } from "./auth/secret.ts";
export { signToken, type TokenOptions } from "./auth/sign-token.ts";
export type { Bus } from "./cluster/bus.ts";
export { connectRedis, type RedisOptions } from "./cluster/redis-bus.ts";
export { defaultLimits, type Limits, limitsSchema } from "./common/limits.ts";
export { type CanvasRecord, formatCanvasKey } from "./events/canvas-record.ts";
export type { LogEvent } from "./events/event.ts";
export { compactLog } from "./maintenance/compact.ts";
export { copyData, type DataStores } from "./maintenance/copy.ts";
export { restoreCanvas } from "./maintenance/restore-canvas.ts";
export { scanRecordsOrFaults, type VerificationResult, verifyLog } from "./maintenance/verify.ts";
export { type GessoServer, type ServerOptions, startServer } from "./server.ts";
export { toLogEntry } from "./services/history/operation-record.ts";
export { type AssetStore, getAssetScope } from "./storage/blobs/asset-store.ts";
export { openFolderAssets } from "./storage/blobs/filesystem-store.ts";
export { openPostgresAssets } from "./storage/blobs/postgres-store.ts";
export { openS3Assets, type S3Options } from "./storage/blobs/s3-store.ts";
export type { LogStore } from "./storage/log-store.ts";
export { EmptyDatabaseError } from "./storage/postgres/migrations.ts";
export {
  openPostgresStore,
  type PostgresOptions,
  type PostgresStore,
} from "./storage/postgres/postgres-store.ts";
export { findRevision, requireRevision, scanCanvases, scanEvents } from "./storage/scan.ts";
export { lockDataDirectory } from "./storage/sqlite/directory-lock.ts";
export { openSqliteStore, vacuumDatabase } from "./storage/sqlite/sqlite-store.ts";
