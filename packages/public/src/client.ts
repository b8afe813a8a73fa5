export * from "@gesso/client-adapter";
