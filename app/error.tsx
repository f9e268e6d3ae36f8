"use client";

// The shell reads the database too, so it can fail with its page.
export { default } from "./(dashboard)/error";
