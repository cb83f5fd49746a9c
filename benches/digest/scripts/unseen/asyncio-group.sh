# shows: ExceptionGroup: unhandled errors
# shows: KeyError: 'tea'
# shows: line 3, in price
# shows: TimeoutError: the bank
put app.py <<'E'
import asyncio, logging
logging.basicConfig(level="DEBUG", format="%(asctime)s %(levelname)s %(name)s %(message)s")
async def price(): {}["tea"]
async def pay(): raise TimeoutError("the bank is silent")
async def main():
    for n in range(200): logging.debug("queued job %d", n)
    async with asyncio.TaskGroup() as group:
        group.create_task(price()); group.create_task(pay())
asyncio.run(main())
E
python app.py
