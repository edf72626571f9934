<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><title>Valley Gazette</title>
<item><title>Spring fair calls for potters</title><description>Stalls for pots cost nothing this year.</description><link>https://gazette.example/1</link></item>
<item><title>The ferry runs again</title><description>It leaves every hour from the old pier.</description><link>https://gazette.example/2</link></item>
</channel></rss>
