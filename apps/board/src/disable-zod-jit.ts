import { config } from "zod";

// Zod calls `new Function` when it creates its first schema, which violates the Content Security
// Policy. This module must be imported before any module that defines a schema.
config({ jitless: true });
