for _, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  redis.call('RPUSH', 'inbox:' .. name, ARGV[1])
end
return redis.call('SCARD', KEYS[1])
