/**
 * Pub/sub between servers, with at-most-once delivery. Polling the log recovers a lost change
 * notification, and the next heartbeat recovers a lost presence message.
 */
export interface Bus {
  /** Resolves to the number of receiving servers, including this one. Never rejects. */
  publish(channel: string, message: string): Promise<number>;
  /** Sets the only subscriber of `channel`. Also resolves if the bus is disconnected. */
  subscribe(channel: string, subscriber: BusSubscriber): Promise<void>;
  unsubscribe(channel: string): void;
  readonly isConnected: boolean;
  close(): void;
}

export interface BusSubscriber {
  onMessage(message: string): void;
  /** Called when the bus has resubscribed after an outage. */
  onReconnect(): void;
}
