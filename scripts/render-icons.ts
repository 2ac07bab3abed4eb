// Redraws the PNGs in assets/ from their SVG sources, since trays and notifications take no SVG.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const assets = path.join(import.meta.dirname, '../assets');
const TRAY_SIZES = { '': 16, '@2x': 32, '@3x': 48 };
const APP_SIZES = { '': 512 };

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
const page = await browser.newPage();
for (const file of readdirSync(assets).filter((name) => name.endsWith('.svg'))) {
  await page.setContent(`<body style="margin: 0">${readFileSync(path.join(assets, file), 'utf8')}</body>`);
  for (const [suffix, size] of Object.entries(file.startsWith('tray-') ? TRAY_SIZES : APP_SIZES)) {
    await page.setViewportSize({ width: size, height: size });
    await page.screenshot({ path: path.join(assets, file.replace('.svg', `${suffix}.png`)), omitBackground: true });
  }
}
await browser.close();
