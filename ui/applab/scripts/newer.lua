local cached = tonumber(redis.call('GET', KEYS[1]))
if cached and cached >= tonumber(ARGV[1]) then
  return 0
end
return redis.call('SET', KEYS[1], unpack(ARGV))
