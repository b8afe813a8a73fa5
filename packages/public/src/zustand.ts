export * from "@gesso/client-adapter/zustand";
