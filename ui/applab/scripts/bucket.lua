local rate, now, size = ARGV[1], ARGV[2], tonumber(ARGV[3])
local last = redis.call('HMGET', KEYS[1], 'tokens', 'at')
local earned = (now - (last[2] or now)) * rate / 1000
local tokens = math.min(size, (last[1] or size) + earned)
if tokens < 1 then
  return 0
end
redis.call('HSET', KEYS[1], 'tokens', tokens - 1, 'at', now)
redis.call('PEXPIRE', KEYS[1], math.ceil(size / rate * 1000))
return 1
