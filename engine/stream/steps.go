package stream

// Appended is the step in which Entry was written at the end of the last node.
type Appended struct {
	Stream *Stream
	Entry  Entry
}

// NodeFilled is the step in which the last node was found full, so that the next entry starts a new one.
type NodeFilled struct {
	Stream *Stream
	Node   *Node
	Limits Limits
}

// Read is the step in which a range or a look-up reached a live entry that it wanted.
type Read struct {
	Stream *Stream
	Entry  Entry
}

// Buried is the step in which Count entries from First to Last became tombstones.
type Buried struct {
	Stream      *Stream
	Node        *Node
	First, Last ID
	Count       int64
}

// NodeDropping is the step just before a whole node is freed.
type NodeDropping struct {
	Stream *Stream
	Node   *Node
}

// NodeSpared is the step in which an approximate trim stopped at a node that it may not free whole.
type NodeSpared struct {
	Stream *Stream
	Node   *Node
	Trim   Trim
}

// GroupCreated is the step in which a group was added.
type GroupCreated struct {
	Stream *Stream
	Group  *Group
}

// GroupDestroying is the step just before a group is removed.
type GroupDestroying GroupCreated

// GroupMoved is the step in which a group's last ID was set by hand.
type GroupMoved struct {
	Stream *Stream
	Group  *Group
	From   ID
}

// ConsumerCreated is the step in which a consumer joined a group.
type ConsumerCreated struct {
	Stream   *Stream
	Group    *Group
	Consumer *Consumer
}

// ConsumerDeleting is the step just before a consumer and its pending entries are removed.
type ConsumerDeleting ConsumerCreated

// Delivered is the step in which a group moved on to ID and gave it to Consumer. Pending is nil under NOACK.
type Delivered struct {
	Stream   *Stream
	Group    *Group
	Consumer *Consumer
	ID       ID
	Pending  *Pending
}

// Claimed is the step in which an entry was delivered again. From held it before: the same consumer, another, or nil.
type Claimed struct {
	Stream  *Stream
	Group   *Group
	Pending *Pending
	From    *Consumer
}

// Acknowledged is the step in which an entry stopped being pending.
type Acknowledged struct {
	Stream  *Stream
	Group   *Group
	Pending *Pending
}
