local now, lease = ARGV[1], ARGV[2]
local due = redis.call('ZRANGE', KEYS[1], 0, now, 'BYSCORE', 'LIMIT', 0, 1)
if due[1] then
  redis.call('ZADD', KEYS[1], now + lease, due[1])
end
return due
