"""The runners and plugins of JavaScript and TypeScript."""
