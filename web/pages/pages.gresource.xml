<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>feed.js</file>
    <file>graphics.css</file>
    <file>graphics.js</file>
    <file>operator.css</file>
    <file>operator.html</file>
    <file>operator.js</file>
    <file>overlay.css</file>
    <file>overlay.html</file>
    <file>overlay.js</file>
    <file>page.css</file>
    <file>page.js</file>
    <file>review.css</file>
    <file>review.html</file>
    <file>review.js</file>
    <file>review_row.js</file>
    <file>watch.css</file>
    <file>watch.html</file>
    <file>watch.js</file>
    <file>zones.js</file>
  </gresource>
</gresources>
