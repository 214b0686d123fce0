"""The browser workbench: `app` serves the page, `folder` keeps its files, and `workers` run its `jobs`."""
