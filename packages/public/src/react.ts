export * from "@gesso/client-adapter/react";
