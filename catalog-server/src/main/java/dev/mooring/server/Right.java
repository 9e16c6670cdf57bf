package dev.mooring.server;

/** What a caller may do. Each includes those before it. */
enum Right {
  NONE,
  READ,
  WRITE
}
